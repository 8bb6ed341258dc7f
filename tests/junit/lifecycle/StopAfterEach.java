package lifecycle;

import static org.junit.jupiter.api.Assertions.assertFalse;

import org.jpy.Backstage;
import org.jpy.PyLib;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Really stops Python after every test of the suites, with whatever the test has left behind. */
public final class StopAfterEach implements AfterEachCallback {
  @Override
  public void afterEach(ExtensionContext context) {
    PyLib.stopPython();
    assertFalse(PyLib.isPythonRunning());
    Backstage
        .closeAllHandles(); // A thread that is slow to end would drop some during the next test.
  }
}
