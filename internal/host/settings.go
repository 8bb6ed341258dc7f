package host

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/jvm"
)

func settingsBeforeJava(config jvm.Config) (settings.Settings, error) {
	options := settings.WithEnvironment(config.Options)
	settings.Warn(settings.Names(options))
	s, err := settings.Read(settings.FromOptions(options))
	s.Collect = s.Collect && !isOn(options, "DisableExplicitGC")
	return s, err
}

// isOn reports whether the options leave one of HotSpot's switches on.
func isOn(options []string, name string) (on bool) {
	for _, option := range options {
		if sign, ok := strings.CutSuffix(strings.TrimPrefix(option, "-XX:"), name); ok && len(sign) == 1 {
			on = sign == "+"
		}
	}
	return on
}

func (h *Host) property(env jni.Env, key string) (string, bool) {
	name := env.NewString(key)
	defer env.DeleteLocalRef(name)
	if name != 0 {
		if value, ok := h.java.property.Call(env, jni.Value(name)); ok {
			defer env.DeleteLocalRef(value.Ref())
			return env.String(value.Ref()), value != 0
		}
	}
	env.DeleteLocalRef(env.TakeException())
	return "", false
}

// readSettings reads the system properties as they are now.
func (h *Host) readSettings() (settings.Settings, error) { return h.Settings(h.ownProperties) }

// Settings lays a Go program's own properties over the JVM's, if there is one.
func (h *Host) Settings(own map[string]string) (s settings.Settings, err error) {
	settings.Warn(slices.Collect(maps.Keys(own)))
	if !h.border.Linked() {
		return settings.Read(settings.FromMap(own))
	}
	failure := h.border.InJava(func(env jni.Env) bool {
		s, err = settings.Read(func(key string) (string, bool) {
			if value, isSet := own[key]; isSet {
				return value, true
			}
			return h.property(env, key)
		})
		names, ok := h.java.propertyNames.Call(env)
		if ok {
			settings.Warn(env.Strings(names.Ref()))
		}
		return ok
	})
	s.Collect = s.Collect && !isOn(h.java.options, "DisableExplicitGC")
	return s, errors.Join(failure, err)
}

// configure puts settings in force, and restarts the worker so that it is a Java thread.
func (h *Host) configure(s settings.Settings) {
	interp.Configure(s)
	h.spread(s)
}

// spread tells C and Java of the settings that they act on.
func (h *Host) spread(s settings.Settings) {
	h.roots.Sample(s.LeakSample)
	h.border.Configure(s.HoldGIL, s.LazyGIL, s.Wrap)
	onInit := s.Strategy.New(s.Tuning()).Occasions().Constructed
	_ = h.border.InJava(func(env jni.Env) bool { // without a JVM there is nobody to tell
		return h.java.configure.Do(env, jni.Bool(onInit), jni.Value(s.LeakSample))
	})
}
