"""Runs Java's measures for JPype, which needs Python as its host."""

from importlib import import_module

import callee
from bridges import connect

bridge = connect("jpype")
functions = {"add": callee.add, "echo": callee.echo, "nothing": callee.nothing}
bridge.find("JPypeLink").use(import_module("jpype").JProxy(bridge.find("JPypeLink$Callee"), dict=functions))
bridge.find("Measure").main([])
