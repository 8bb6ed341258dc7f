package growth

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

func TestANamespaceIsBlamedOnlyIfNoVariableInItExplainsItsGrowth(t *testing.T) {
	const namespace, variable = "static App.PY ⇒ Namespace", "static App.PY ⇒ Namespace.seen[…] ⇒ Order"
	for want, orderBytes := range map[string]int64{variable: 500_000, namespace: 100} {
		host := looking(rand.New(rand.NewPCG(1, 2)), 10, func(float64) float64 { return 1 })
		for i := range host.Looks {
			look := &host.Looks[i]
			look.Wrappers = int64(100 * look.At.Seconds())
			look.Python = look.Wrappers << 20
			var err error
			look.Leaks, err = json.Marshal(results.Leaks{Roots: []results.Root{
				{Held: leaks.Python, Type: "Namespace", Count: 1, Bytes: look.Python, Path: namespace},
				{Held: leaks.Java, Type: "Order", Count: look.Wrappers, Bytes: look.Wrappers * orderBytes, Path: variable},
			}})
			require.NoError(t, err)
		}
		roots := Judge([]*record.Host{host}).Roots
		require.NotEmpty(t, roots)
		assert.Equal(t, want, roots[0].Path)
	}
}
