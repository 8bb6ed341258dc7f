package command_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheJDKsOtherPackagesNeedNoEarlierImport(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"org.w3c.dom.Node", "com.sun.net.httpserver.Headers"} {
		script := "import copy, importlib, jpy; assert not jpy.has_jvm(); print(importlib.import_module('" + name + "').jclassname)"
		assert.Equal(t, name+"\n", succeeded(t, gojpy(t, nil, "python", "-c", script)))
	}
}
