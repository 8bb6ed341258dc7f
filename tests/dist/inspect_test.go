package dist_test

import (
	"strconv"
	"testing"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestInspectReachesTheJarAndTheWheel(t *testing.T) {
	t.Parallel()
	testenv.InspectLeaking(t, java(t, nil, "-cp", packages(t).Jar+":"+testenv.Compile(t, "", `
import org.jpy.*;
public class Script {
  public static void main(String[] args) {
    PyLib.startPython();
    PyObject.executeCode(`+strconv.Quote(testenv.Leaking)+`, PyInputMode.SCRIPT);
  }
}`), "Script"))
	testenv.InspectLeaking(t, python(installed(t, testenv.Python(t)), "-c", testenv.Leaking))
}
