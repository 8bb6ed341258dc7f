package strategy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

func idle(strategy.Tuning) strategy.Strategy { return strategy.Base{} }

func init() { strategy.Register("mine", idle) }

func TestARegisteredNameIsAValueOfTheProperty(t *testing.T) {
	s, err := settings.Read(settings.FromMap(map[string]string{settings.CleanupKey: " Mine"}))
	require.NoError(t, err)
	assert.EqualValues(t, "mine", s.Strategy)
	assert.ErrorContains(t, settings.Check(settings.CleanupKey, "yours"), "adaptive, mine, or combine")
}

func TestABadRegistrationPanics(t *testing.T) {
	for _, name := range []string{"", "mine", "adaptive", "Upper", "a,b", "a+b", "a/b", "a b", strings.Repeat("a", 33)} {
		assert.Panics(t, func() { strategy.Register(name, idle) }, name)
	}
	assert.Panics(t, func() { strategy.Register("unbuilt", nil) })
}
