// Command go-time-zones corrects the spelling of a time zone: java.time knows the zones, and Python's difflib
// finds the closest.
//
//	go run ./examples/go-time-zones Europe/Lisbn
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go-time-zones NAME")
	}
	zones, err := closestZones(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(zones)
}

func closestZones(name string) ([]string, error) {
	if _, err := bridge.Start(bridge.Config{}); err != nil {
		return nil, err
	}
	set, err := jvm.Call[*jvm.Object]("java.time.ZoneId", "getAvailableZoneIds")
	if err != nil {
		return nil, err
	}
	zones, err := bridge.ToPython(set) // not a copy: Python iterates over Java's own set
	if err != nil {
		return nil, err
	}
	defer zones.Close() // optional: Go's collector releases the objects that are left open

	difflib, err := py.Import("difflib")
	if err != nil {
		return nil, err
	}
	closest, err := difflib.Attr("get_close_matches")
	if err != nil {
		return nil, err
	}
	return py.Call[[]string](closest, name, zones, py.Keywords{"cutoff": 0.9})
}
