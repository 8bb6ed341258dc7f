package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/jvm"
)

// StartJava starts or adopts the JVM of a program whose main is in Java, and binds the natives.
func (h *Host) StartJava(config jvm.Config) (*jvm.VM, error) {
	if config.Signals && h.main == goMain {
		h.main = javaMain
	}
	if interp.Running() {
		platform.RefreshEnvironment()
	}
	vm, err := h.startJava(config)
	if err != nil {
		return nil, err
	}
	s, err := h.readSettings()
	if err != nil {
		return nil, err
	}
	if interp.Running() {
		s = interp.Settings()
	}
	h.configure(s)
	return vm, nil
}

// Start starts both runtimes for a Go program.
func (h *Host) Start(config jvm.Config, python string, properties map[string]string) (*jvm.VM, error) {
	if _, err := settings.Read(settings.FromMap(properties)); err != nil {
		return nil, err
	}
	if !h.border.Linked() {
		h.ownProperties, h.ownPython = properties, python
	}
	vm, err := h.StartJava(config)
	if err != nil {
		return nil, err
	}
	s, err := h.Settings(properties)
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
func (h *Host) RunPython(config jvm.Config, args []string) (int, error) {
	s, err := settingsBeforeJava(config)
	if err != nil {
		return 1, err
	}
	h.main, h.config = pythonMain, config
	h.config.Signals, h.classPathSeen = false, os.Getenv("CLASSPATH")
	jni.SetForeground(cpy.IsOwnThread())
	h.started.Store(&config)
	interp.Configure(s)
	h.observing.Do(h.observe)
	return interp.RunMain(s, args)
}

// AdoptJava binds the natives in a JVM that loaded the bridge as a library. Call it in JNI_OnLoad.
func (h *Host) AdoptJava(javaVM uintptr) error {
	if err := jni.AdoptRaw(javaVM); err != nil {
		return err
	}
	h.main = javaMain
	h.starting.Lock()
	defer h.starting.Unlock()
	return h.bind("")
}

// AdoptPython joins an interpreter that loaded the bridge as a library, and fills the module
// sys.modules["_gojpy"], which it returns. The caller holds the GIL. Zero means an exception.
func (h *Host) AdoptPython() uintptr {
	h.main = pythonGuest
	platform.RefreshEnvironment() // Go has read the one that the process began with
	jni.SetForeground(cpy.IsOwnThread())
	s, refused := settingsBeforeJava(h.config)
	if refused != nil {
		_ = cpy.Load("") // it cannot fail in a Python that got this far
	} else if refused = interp.Adopt(s); refused == nil {
		h.observing.Do(h.observe)
		return uintptr(cpy.AddModule("_gojpy"))
	}
	return uintptr(cpy.Raise(cpy.RuntimeError, "%v", refused))
}

// NeedJava starts the JVM when Python first uses it.
func (h *Host) NeedJava() error { return h.startJavaForPython(nil) }

// configForPython returns how the JVM would start if Python asked for it now.
func (h *Host) configForPython() jvm.Config {
	h.starting.Lock()
	config := h.config
	h.starting.Unlock()
	config.ClassPath, config.Options = slices.Clone(config.ClassPath), slices.Clone(config.Options)
	platform.RefreshEnvironment()
	if path := os.Getenv("CLASSPATH"); h.pythonIsMain() && path != h.classPathSeen {
		for _, entry := range jdk.ExpandClassPath(filepath.SplitList(path)) {
			if !slices.Contains(config.ClassPath, entry) {
				config.ClassPath = append(config.ClassPath, entry)
			}
		}
	}
	// The command line's class path stays, though the program names its own.
	config.Options = slices.DeleteFunc(config.Options, func(option string) bool {
		path, found := strings.CutPrefix(option, "-Djava.class.path=")
		if found {
			config.ClassPath = append(config.ClassPath, strings.Split(path, ":")...)
		}
		return found
	})
	return config
}

// startJavaForPython is called without the GIL.
func (h *Host) startJavaForPython(options []string) error {
	config := h.configForPython()
	// The command line beats the program, so that a strategy can be tried without editing it.
	config.Options = slices.Concat(options, config.Options)
	if _, err := settingsBeforeJava(config); err != nil {
		return err
	}
	existed := jni.Adopt()
	if _, err := h.startJava(config); err != nil {
		return err
	}
	h.starting.Lock()
	h.created = h.created || !existed
	h.starting.Unlock()
	s, err := interp.Settings(), error(nil)
	if h.pythonIsMain() {
		s, err = h.readSettings()
	}
	if err == nil {
		h.configure(s)
	}
	return err
}

func (h *Host) startJava(config jvm.Config) (*jvm.VM, error) {
	h.starting.Lock()
	defer h.starting.Unlock()
	if h.spent && !h.border.Linked() {
		return nil, jni.ErrDestroyed
	}
	if h.border.Linked() {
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
	h.started.Store(&asked)
	h.loadCxxLibrary(config)
	config.Home, config.ClassPath = kit.Home, slices.Concat([]string{jar}, config.ClassPath)
	if !jni.Adopt() {
		jar = ""
	}
	vm, err := jvm.Start(config)
	if err != nil {
		return nil, err
	}
	h.border.Trace(abi.TraceJVM, "started the JVM in %s", kit.Home)
	return vm, h.bind(jar)
}

// loadCxxLibrary comes before the JVM. A process has one libstdc++, and if the JVM brought in the
// system's, a conda environment's packages would miss what they need of their newer one.
func (h *Host) loadCxxLibrary(config jvm.Config) {
	python, _ := interp.Python()
	s, _ := settingsBeforeJava(config) // bad settings are reported once the JVM runs
	library := find.CxxLibrary(cmp.Or(python.Executable, h.ownPython, h.ownProperties[settings.PythonKey], s.Python))
	if library != "" && platform.Open("libstdc++.so.6", platform.Lazy|platform.IfLoaded) == 0 && platform.Open(library, platform.Lazy) != 0 {
		h.border.Trace(abi.TraceJVM, "loaded %s", library)
	}
}
