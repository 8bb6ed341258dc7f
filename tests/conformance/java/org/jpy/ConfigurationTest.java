package org.jpy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jpy.PyLib.Diag;
import org.jpy.annotations.Mutable;
import org.jpy.annotations.Output;
import org.jpy.annotations.Return;
import org.junit.jupiter.api.Test;

/** System properties, configuration files, PyLibInitializer, DL and the annotations. */
class ConfigurationTest extends Conformance {
  /** A spelling of the library's path that no other source gives. */
  private static final String JDL = "/." + System.getProperty("jpy.jdlLib", "/jdl");

  private static void writeFiles() throws IOException {
    Files.writeString(
        Path.of("resources/jpyconfig.properties"), "a=resource\nb=resource\nc=resource\n");
    Files.writeString(Path.of("named.properties"), "b=named\nc=named\n");
    Files.writeString(Path.of("jpyconfig.properties"), "c=folder\n");
  }

  private static List<String> loadedValues() {
    assertFalse(PyLib.isPythonRunning());
    return Arrays.asList(System.getProperty("a"), System.getProperty("b"), System.getProperty("c"));
  }

  private static void initWithCurrentLocations() {
    PyLibInitializer.initPyLib(
        System.getProperty("jpy.pythonLib", "/python"),
        System.getProperty("jpy.jpyLib", "/jpy"),
        JDL);
  }

  @Test
  @Fresh("-Djpy.config=named.properties")
  void laterFilesWin() throws IOException {
    writeFiles();
    assertEquals(List.of("resource", "named", "folder"), loadedValues());
  }

  @Test
  @Fresh("-Djpy.config=missing.properties")
  void missingFilesAreSkipped() throws IOException {
    writeFiles();
    assertEquals(List.of("resource", "resource", "folder"), loadedValues());
  }

  @Test
  @Fresh({"-Da=explicit", "-Dc=explicit"})
  @Differs("explicit-settings-win")
  void explicitPropertiesBeatFiles() throws IOException {
    writeFiles();
    assertEquals(List.of("explicit", "resource", "explicit"), loadedValues());
  }

  @Test
  @Fresh
  @Differs("explicit-settings-win")
  void initializerBeatsFiles() throws IOException {
    Files.writeString(Path.of("jpyconfig.properties"), "jpy.jdlLib=/from/file\n");
    initWithCurrentLocations();
    assertEquals(JDL, System.getProperty("jpy.jdlLib"));
  }

  @Test
  @Fresh(bare = true)
  @Differs("no-locations")
  void noLibraryLocationIsNeeded() {
    PyLib.startPython();
    assertEquals(1, number("1"));
  }

  @Test
  @Fresh({"-Djpy.pythonPrefix=/nowhere", "-Djpy.pythonExecutable=/nowhere/python"})
  void prefixAndExecutableAreNeverRead() {
    PyLib.startPython();
    assertPython("'nowhere' not in __import__('sys').prefix + __import__('sys').executable");
  }

  @Test
  @Fresh("-Djpy.debug=true")
  void debugTracesExecution() {
    PyLib.startPython();
    assertEquals(Diag.F_EXEC, Diag.getFlags() & Diag.F_EXEC);
  }

  @Test
  @Fresh("-Djpy.stopIsNoOp=true")
  void stopCanBeMadeANoOp() {
    PyLib.startPython();
    PyObject kept = eval("[1]");
    PyLib.stopPython();
    assertTrue(PyLib.isPythonRunning());
    assertEquals("[1]", kept.repr());
  }

  @Test
  void batchSizeMustBePositive() {
    AssertionError failure =
        assertThrows(
            AssertionError.class,
            () ->
                Child.run(
                    ConfigurationTest.class,
                    "makeAHandle",
                    false,
                    "-DPyObject.batch_close_size=0"));
    assertTrue(
        failure
            .getMessage()
            .toLowerCase(java.util.Locale.ROOT)
            .matches("(?s).*batch_?close_?size.*"),
        failure::getMessage);
  }

  void makeAHandle() {
    PyLib.startPython();
    eval("1").close();
  }

  @Test
  @Fresh
  void initializerSetsThePropertiesOnceAndLeavesPythonDown() {
    assertFalse(PyLibInitializer.isPyLibInitialized());
    assertFalse(PyLibInitializer.isDlInitialized());
    initWithCurrentLocations();
    assertTrue(PyLibInitializer.isPyLibInitialized());
    assertEquals(JDL, System.getProperty("jpy.jdlLib"));
    assertFalse(PyLib.isPythonRunning());
    assertThrows(IllegalStateException.class, ConfigurationTest::initWithCurrentLocations);
  }

  @Test
  @Fresh
  void initializerComesTooLateAfterDl() {
    assertNotNull(new DL());
    assertTrue(PyLibInitializer.isDlInitialized());
    assertThrows(IllegalStateException.class, ConfigurationTest::initWithCurrentLocations);
  }

  @Test
  void librariesAreOpenedAndClosed() {
    assertEquals(
        List.of(1, 2, 4, 8), List.of(DL.RTLD_LAZY, DL.RTLD_NOW, DL.RTLD_LOCAL, DL.RTLD_GLOBAL));
    for (int flags : new int[] {DL.RTLD_LAZY | DL.RTLD_LOCAL, DL.RTLD_NOW | DL.RTLD_GLOBAL}) {
      long library = DL.dlopen(System.getProperty("java.home") + "/lib/libprefs.so", flags);
      assertNotEquals(0, library, DL::dlerror);
      assertEquals(0, DL.dlclose(library));
    }
  }

  @Test
  void aFailedOpenIsExplainedOnce() {
    DL.dlerror(); // linking a native method on first use would wipe the message
    assertEquals(0, DL.dlopen("libnosuch.so", DL.RTLD_LAZY));
    assertTrue(DL.dlerror().contains("libnosuch.so"));
    assertNull(DL.dlerror());
  }

  @Test
  void annotationsMarkParametersAtRunTime() {
    for (Class<?> marker : List.of(Mutable.class, Output.class, Return.class)) {
      assertEquals(RetentionPolicy.RUNTIME, marker.getAnnotation(Retention.class).value());
      assertArrayEquals(
          new ElementType[] {ElementType.PARAMETER}, marker.getAnnotation(Target.class).value());
    }
  }

  @Test
  @Differs("own-classes-win")
  void theClassesAreGojpysWhateverTheClassPathHolds() throws ClassNotFoundException {
    assertEquals(
        Class.forName("org.gojpy.Bridge").getProtectionDomain().getCodeSource(),
        PyObject.class.getProtectionDomain().getCodeSource());
  }
}
