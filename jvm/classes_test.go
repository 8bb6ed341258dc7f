package jvm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/jvm"
)

func TestANameStandsForAClassIfNothingElseFits(t *testing.T) {
	start(t)
	assert.Equal(t, 7, must(jvm.Call[int](must(jvm.Call[*jvm.Object]("java.util.EnumSet", "allOf", "java.time.DayOfWeek")), "size")))
	assert.Equal(t, "String java.lang.Long", must(jvm.Call[string](things, "show", "java.lang.Long")))
	assert.ErrorContains(t, failure(jvm.Call[any]("java.util.EnumSet", "allOf", "no.Such")), "argument 1: loading the class")
}

func TestMethodsThatLookAtTheirCallerHaveOne(t *testing.T) {
	start(t)
	name := func(o *jvm.Object, err error) string { return must(jvm.Call[string](must(o, err), "getName")) }
	assert.Contains(t, name(jvm.Call[*jvm.Object]("java.lang.Class", "forName", "fixtures.Things")), "Things")
	assert.Equal(t, "log", name(jvm.Call[*jvm.Object]("java.util.logging.Logger", "getLogger", "log")))
	thrown(t, failure(jvm.Call[any]("java.lang.Class", "forName", "no.Such")), "java.lang.ClassNotFoundException", "Such")

	var system struct {
		GetLogger func(string) (*jvm.Object, error)
	}
	check(jvm.BindStruct("java.lang.System", &system))
	assert.Equal(t, "bound", name(system.GetLogger("bound")))
}
