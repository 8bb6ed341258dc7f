// Command go-scoring is an HTTP service that scores how alike two texts are: Java brings them to one Unicode form,
// and Python's difflib compares them, within a time limit. It prints its address.
//
//	go run ./examples/go-scoring -listen 127.0.0.1:8080
//	curl -d '{"a": "ﬁnal score", "b": "final store"}' 127.0.0.1:8080/score
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

const script = `lambda a, b: {"score": __import__("difflib").SequenceMatcher(None, a, b, autojunk=False).ratio()}`

var normalizer struct {
	Normalize func(ctx context.Context, text, form string) (string, error)
}

func main() {
	address := flag.String("listen", "127.0.0.1:0", "the address to serve")
	limit := flag.Duration("limit", time.Second, "the time for one request")
	flag.Parse()
	must(bridge.Start(bridge.Config{Java: jvm.Config{Options: []string{"-Xmn16m"}}})) // optional: Java collects after 16 MB of garbage
	must(0, jvm.BindStruct("java.text.Normalizer", &normalizer))
	must(py.Import("difflib")).Close() // now, so that no time limit cuts the import short
	compare := must(py.Eval(script))

	http.HandleFunc("POST /score", func(w http.ResponseWriter, r *http.Request) {
		var texts struct{ A, B string }
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&texts); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), *limit)
		defer cancel()
		a, errA := normalizer.Normalize(ctx, texts.A, "NFKC")
		b, errB := normalizer.Normalize(ctx, texts.B, "NFKC")
		scores, err := py.CallContext[map[string]float64](ctx, compare, a, b)
		reply(w, scores, errors.Join(errA, errB, err))
	})
	http.HandleFunc("GET /leaks", func(w http.ResponseWriter, _ *http.Request) {
		report, err := bridge.Leaks()
		reply(w, report, err)
	})
	listener := must(net.Listen("tcp", *address))
	fmt.Println(listener.Addr())
	log.Fatal(http.Serve(listener, nil))
}

func reply(w http.ResponseWriter, result any, err error) {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, "out of time", http.StatusGatewayTimeout)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default:
		_ = json.NewEncoder(w).Encode(result) // it fails only if the client has gone
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
