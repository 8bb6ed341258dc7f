package core

// #include <stdlib.h>
// #include "core.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/jvm"
)

// host is what the process knows of its JVM before there is one. Nobody holds the GIL and waits
// for its lock.
var host struct {
	sync.Mutex
	config  jvm.Config // for a JVM that Python starts
	created bool       // by Python
	spent   bool       // it has been linked once
}

// The program's main language, and the settings that a Go program gave. They are set before
// either runtime starts.
var (
	javaIsMain, pythonIsMain bool
	ownProperties            map[string]string
	ownPython                string
)

// StartJava starts or adopts the JVM of a program whose main is in Java, and binds the natives.
func StartJava(config jvm.Config) (*jvm.VM, error) {
	javaIsMain = config.Signals
	vm, err := startJava(config)
	if err != nil {
		return nil, err
	}
	s, err := readSettings()
	if err != nil {
		return nil, err
	}
	if interp.Running() {
		s = interp.Settings()
	}
	configure(s)
	return vm, nil
}

// Start starts both runtimes for a Go program.
func Start(config jvm.Config, python string, properties map[string]string) (*jvm.VM, error) {
	if _, err := settings.Read(settings.FromMap(properties)); err != nil {
		return nil, err
	}
	if !linked.Load() {
		ownProperties, ownPython = properties, python
	}
	vm, err := StartJava(config)
	if err != nil {
		return nil, err
	}
	s, err := guest{}.Settings(properties)
	if python != "" {
		s.Python = python
	}
	if err == nil {
		err = interp.Start(s)
	}
	if err != nil {
		return nil, err
	}
	return vm, nil
}

// RunPython is the python command. The JVM starts when the program first needs it.
func RunPython(config jvm.Config, args []string) (int, error) {
	s, err := settingsBeforeJava(config)
	if err != nil {
		return 1, err
	}
	pythonIsMain, host.config = true, config
	host.config.Signals = false
	javaConfig.Store(&config)
	interp.Configure(s)
	observe()
	return interp.RunMain(s, args)
}

// AdoptJava binds the natives in a JVM that loaded the bridge as a library. Call it in JNI_OnLoad.
func AdoptJava(javaVM uintptr) error {
	if err := jni.AdoptRaw(javaVM); err != nil {
		return err
	}
	javaIsMain = true
	host.Lock()
	defer host.Unlock()
	return bind("")
}

// AdoptPython joins an interpreter that loaded the bridge as a library, and fills the module
// sys.modules["_gojpy"], which it returns. The caller holds the GIL. Zero means an exception.
func AdoptPython() uintptr {
	pythonIsMain, adopting = true, true
	host.config.ClassPath = filepath.SplitList(os.Getenv("CLASSPATH"))
	s, refused := settingsBeforeJava(host.config)
	if refused != nil {
		_ = cpy.Load("") // it cannot fail in a Python that got this far
	} else if refused = interp.Adopt(s); refused == nil {
		observe()
		return uintptr(cpy.AddModule("_gojpy"))
	}
	return uintptr(cpy.Raise(cpy.RuntimeError, "%v", refused))
}

func settingsBeforeJava(config jvm.Config) (settings.Settings, error) {
	options := settings.WithEnvironment(config.Options)
	s, err := settings.Read(settings.FromOptions(options))
	s.Collect = s.Collect && !disablesExplicitGC(options)
	return s, err
}

func disablesExplicitGC(options []string) bool {
	off := false
	for _, option := range options {
		if strings.HasSuffix(option, "DisableExplicitGC") {
			off = option == "-XX:+DisableExplicitGC"
		}
	}
	return off
}

// startJavaForPython is called without the GIL.
func startJavaForPython(options []string) error {
	host.Lock()
	config := host.config
	host.Unlock()
	config.ClassPath, config.Options = slices.Clone(config.ClassPath), slices.Clone(config.Options)
	// The command line's class path stays, though the program names its own.
	config.Options = slices.DeleteFunc(config.Options, func(option string) bool {
		path, found := strings.CutPrefix(option, "-Djava.class.path=")
		if found {
			config.ClassPath = append(config.ClassPath, strings.Split(path, ":")...)
		}
		return found
	})
	// The command line beats the program, so that a strategy can be tried without editing it.
	config.Options = slices.Concat(options, config.Options)
	if _, err := settingsBeforeJava(config); err != nil {
		return err
	}
	existed := jni.Adopt()
	if _, err := startJava(config); err != nil {
		return err
	}
	host.Lock()
	host.created = host.created || !existed
	host.Unlock()
	s, err := interp.Settings(), error(nil)
	if pythonIsMain {
		s, err = readSettings()
	}
	if err == nil {
		configure(s)
	}
	return err
}

func startJava(config jvm.Config) (*jvm.VM, error) {
	host.Lock()
	defer host.Unlock()
	if host.spent && !linked.Load() {
		return nil, jni.ErrDestroyed
	}
	if linked.Load() {
		return jvm.Start(config)
	}
	kit, err := jdk.Find(config.Home)
	if err != nil {
		return nil, err
	}
	jar, err := assets.Jar(kit)
	if err != nil {
		return nil, err
	}
	asked := config
	javaConfig.Store(&asked)
	loadCxxLibrary(config)
	config.Home, config.ClassPath = kit.Home, slices.Concat([]string{jar}, config.ClassPath)
	if !jni.Adopt() {
		jar = ""
	}
	vm, err := jvm.Start(config)
	if err != nil {
		return nil, err
	}
	trace(traceJVM, "started the JVM in %s", kit.Home)
	return vm, bind(jar)
}

// bind needs the host's lock. If jar is set, it is added to the class path first.
func bind(jar string) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	env := jni.Current()
	if env == 0 || !env.PushLocalFrame(localRoom) {
		return jni.ErrNotRunning
	}
	defer env.PopLocalFrame(0)
	if !C.core_watch(C.uintptr_t(jni.VM())) {
		return errors.New("bridge: this JVM lacks the tool interface, JVMTI (use a full HotSpot JDK)")
	}
	if jar != "" {
		path := C.CString(jar)
		defer C.free(unsafe.Pointer(path))
		if code := C.core_add_to_class_path(path); code != 0 {
			return fmt.Errorf("bridge: cannot add %s to the running JVM's class path: JVMTI error %d", jar, code)
		}
	}
	if err := link(env); err != nil {
		return err
	}
	java.version, _ = property(env, "java.version")
	if array, ok := java.arguments.call(env); ok {
		java.explicitGCOff = disablesExplicitGC(readStrings(env, array.Ref()))
	}
	host.spent = true
	linked.Store(true)
	observe()
	return announce()
}

func readStrings(env jni.Env, array jni.Ref) (texts []string) {
	for i := 0; array != 0 && i < env.ArrayLength(array); i++ {
		item, _ := env.GetElement(array, i)
		texts = append(texts, env.String(item))
		env.DeleteLocalRef(item)
	}
	return texts
}

func property(env jni.Env, key string) (string, bool) {
	name := env.NewString(key)
	defer env.DeleteLocalRef(name)
	if name != 0 {
		if value, ok := java.property.call(env, jni.Value(name)); ok {
			defer env.DeleteLocalRef(value.Ref())
			return env.String(value.Ref()), value != 0
		}
	}
	env.DeleteLocalRef(env.TakeException())
	return "", false
}

// readSettings reads the system properties as they are now.
func readSettings() (settings.Settings, error) { return guest{}.Settings(ownProperties) }

// Settings lays a Go program's own properties over the JVM's, if there is one.
func (guest) Settings(own map[string]string) (s settings.Settings, err error) {
	if !linked.Load() {
		return settings.Read(settings.FromMap(own))
	}
	failure := inJava(func(env jni.Env) bool {
		s, err = settings.Read(func(key string) (string, bool) {
			if value, isSet := own[key]; isSet {
				return value, true
			}
			return property(env, key)
		})
		return true
	})
	s.Collect = s.Collect && !java.explicitGCOff
	return s, errors.Join(failure, err)
}

// configure puts settings in force, and restarts the worker so that it is a Java thread.
func configure(s settings.Settings) {
	interp.Configure(s)
	spread(s)
}
