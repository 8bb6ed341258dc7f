package core

// #include "core.h"
import "C"

import (
	"errors"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// fillModule makes _gojpy, which python/_gojpy.pyi describes. Its callers check the arguments.
func (r *run) fillModule() bool {
	natives := map[string]cpy.Native{
		"register": r.register, "mark_parameter": r.markParameter,
		"has_jvm": hasJVM, "create_jvm": createJVM, "destroy_jvm": destroyJVM, "set_java_home": setJavaHome,
		"verbosity": verbosity, "python_command": pythonCommand, "stats": statsDict, "collect_cycles": cyclesTuple,
		"leak_report": func(args []cpy.Ptr) cpy.Ptr {
			text, err := leakText(args[0] == cpy.True)
			if err != nil {
				return outcome(err)
			}
			return cpy.Str(text)
		},
		"diagnostics": func(args []cpy.Ptr) cpy.Ptr { return cpy.Int(diagnostics(args[0].Classify().Bits)) },
		"hold_gil": func(args []cpy.Ptr) cpy.Ptr {
			cpy.HoldGIL(int(args[0].Classify().Bits))
			return cpy.None.Retain()
		},
		"set_metaclass": func(args []cpy.Ptr) cpy.Ptr {
			C.core_set_metaclass(C.pyobj(args[0]), C.pyobj(args[1]))
			return cpy.None.Retain()
		},
	}
	for name, method := range map[string]func(scope, []cpy.Ptr) cpy.Ptr{
		"find_type": scope.findType, "class_object": scope.classObject, "members": scope.listMembers,
		"overloads": scope.makeOverloads, "get_field": scope.getField, "set_field": scope.setField, "constant": scope.constant,
		"convert": scope.convert, "cast": scope.cast, "byte_buffer": scope.byteBuffer,
		"array": scope.makeArray, "length": scope.arrayLength, "item": scope.arrayItem, "items": scope.arrayItems,
	} {
		natives[name] = func(args []cpy.Ptr) cpy.Ptr {
			return withJava(func(s scope) cpy.Ptr { return method(s, args) })
		}
	}
	module := cpy.AddModule("_gojpy")
	defer module.Release()
	for name, native := range natives {
		if !module.SetAttr(name, cpy.Function(native)) {
			return false
		}
	}
	return module.SetAttr("JType", r.jtype.Retain()) && module.SetAttr("JOverloadedMethod", cpy.Ptr(C.core.overloads_type).Retain())
}

func hasJVM([]cpy.Ptr) cpy.Ptr { return cpy.Bool(linked.Load()) }

func createJVM(args []cpy.Ptr) cpy.Ptr {
	options := make([]string, len(args))
	for i, arg := range args {
		var ok bool
		if options[i], ok = arg.Text(); !ok {
			return 0
		}
	}
	var err error
	if !linked.Load() {
		cpy.WithoutGIL(func() { err = startJavaForPython(options) })
	}
	return outcome(err)
}

func destroyJVM([]cpy.Ptr) cpy.Ptr {
	var err error
	inCall := cpy.InCall()
	cpy.WithoutGIL(func() {
		host.Lock()
		created := host.created
		host.Unlock()
		switch {
		case !created || !linked.Load():
		case inCall:
			err = errors.New("the JVM cannot be destroyed from inside a call between Java and Python")
		default:
			err = jni.Destroy()
		}
	})
	return outcome(err)
}

func setJavaHome(args []cpy.Ptr) cpy.Ptr {
	home, ok := args[0].Text()
	if !ok {
		return 0
	}
	cpy.WithoutGIL(func() {
		host.Lock()
		defer host.Unlock()
		host.config.Home = home
	})
	return cpy.None.Retain()
}

func statsDict([]cpy.Ptr) cpy.Ptr {
	dict, ok := cpy.Dict(), true
	stats.Each(interp.Stats(), func(name string, value int64) { ok = ok && dict.SetItem(cpy.Str(name), cpy.Int(value)) })
	if !ok {
		dict.Release()
		return 0
	}
	return dict
}

func cyclesTuple([]cpy.Ptr) cpy.Ptr {
	freed, err := CollectCycles()
	if err != nil {
		return outcome(err)
	}
	return cpy.Tuple(cpy.Int(freed.Handles), cpy.Int(freed.Wrappers), cpy.Int(freed.JavaCollections), cpy.Str(freed.Reason))
}
