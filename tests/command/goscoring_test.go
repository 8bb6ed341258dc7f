package command_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/platform"
)

var (
	scoringRounds  = flag.Int("scoring.rounds", 4, "the bursts that the Go scoring service gets")
	scoringClients = flag.Int("scoring.clients", 300, "the clients in each burst, of which each sends four requests")
)

func TestGoScoringServiceLevelsOffUnderLoad(t *testing.T) {
	service := testenv.Start(t, testenv.Command{
		Args:  []string{testenv.Build(t, "./examples/go-scoring"), "-limit", "200ms"},
		Limit: 2*time.Minute + time.Duration(*scoringRounds)*time.Second,
	})
	require.True(t, service.Await("127.0.0.1:"))
	address := "http://" + strings.TrimSpace(service.Stdout())
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *scoringClients}}
	defer client.CloseIdleConnections()
	ask := func(method, path, body string) (int, string) {
		request, _ := http.NewRequest(method, address+path, strings.NewReader(body)) // an error here fails Do
		response, err := client.Do(request)
		if !assert.NoError(t, err) {
			return 0, ""
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		assert.NoError(t, err)
		return response.StatusCode, string(text)
	}
	endless := fmt.Sprintf(`{"a": %q, "b": %q}`, strings.Repeat("ab", 20_000), strings.Repeat("aab", 2_000))

	var scored, late atomic.Int64
	var threads []int
	for round := range *scoringRounds {
		var clients sync.WaitGroup
		clients.Go(func() {
			status, _ := ask("POST", "/score", endless)
			assert.Equal(t, http.StatusGatewayTimeout, status)
		})
		for range *scoringClients {
			clients.Go(func() {
				for range 4 {
					if status, text := ask("POST", "/score", `{"a": "ﬁne", "b": "fire"}`); status == http.StatusGatewayTimeout {
						late.Add(1)
					} else if assert.Equal(t, "{\"score\":0.75}\n", text) {
						scored.Add(1)
					}
				}
			})
		}
		clients.Wait()
		tasks, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", service.PID()))
		require.NoError(t, err)
		threads = append(threads, len(tasks))
		resident, _ := platform.Memory(service.PID())
		t.Logf("round %d: %d threads, %d MiB, %d scored, %d late", round, len(tasks), resident>>20, scored.Load(), late.Load())
	}
	assert.Positive(t, scored.Load())
	assert.Less(t, threads[len(threads)-1], 200+4*runtime.NumCPU(), "threads after each round: %v", threads)

	_, text := ask("GET", "/leaks", "")
	var left struct{ Handles, Wrappers int }
	require.NoError(t, json.Unmarshal([]byte(text), &left), text)
	assert.Equal(t, 1, left.Handles, "only the scoring function: %s", text)
	assert.Zero(t, left.Wrappers, text)
}
