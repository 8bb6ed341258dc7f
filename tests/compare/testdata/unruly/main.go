// Command unruly is gojpy with strategies that misbehave.
package main

import (
	"context"

	"github.com/gojpy/gojpy/bridge/command"
	"github.com/gojpy/gojpy/bridge/strategy"
)

type funcs struct{ leaving, work func() }

func (f funcs) Leaving(strategy.Queue, strategy.Call) { f.leaving() }
func (f funcs) Work(context.Context, strategy.Queue)  { f.work() }

func main() {
	rest, panics, blocks := func() {}, func() { panic("out of ideas") }, func() { select {} }
	for name, s := range map[string]strategy.Strategy{
		"idles": strategy.Base{}, "panics": funcs{panics, rest}, "worker-panics": funcs{rest, panics},
		"blocks": funcs{blocks, rest}, "worker-blocks": funcs{rest, blocks},
	} {
		strategy.Register(name, func(strategy.Tuning) strategy.Strategy { return s })
	}
	command.Main()
}
