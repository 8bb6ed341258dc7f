import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import org.gojpy.Bridge;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GcdTest {
  @BeforeAll
  static void startPython() throws IOException {
    PyLib.startPython();
    Path host = Path.of("/proc/self/exe").toRealPath().getFileName();
    System.out.println("host " + host + ", strategy " + Bridge.strategy());
    System.out.println("leak report " + Boolean.getBoolean("gojpy.leaks"));
  }

  @Test
  void pythonFindsTheGreatestCommonDivisor() {
    assertEquals(6, PyModule.importModule("math").call("gcd", 12, 18).getIntValue());
  }
}
