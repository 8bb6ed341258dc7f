import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** An application with three faults, for docs/strategies.md. Each looks harmless on its own. */
public final class Dashboard {
  private final PyModule python;
  private final ExecutorService translator =
      Executors.newSingleThreadExecutor(task -> new Thread(task, "translator"));

  private Dashboard(PyModule python) {
    this.python = python;
  }

  /** Takes the folder that holds dashboard.py. */
  public static void main(String[] args) throws InterruptedException {
    PyLib.startPython(args[0]);
    Dashboard dashboard = new Dashboard(PyModule.importModule("dashboard"));
    try {
      dashboard.python.call("greet", dashboard).close();
      dashboard.openPanels(3000);
      dashboard.renderFrames(800);
    } finally {
      dashboard.translator.shutdown();
    }
  }

  /** Python calls this. It waits for another thread, which needs the GIL. */
  public String translate(String word) {
    return CompletableFuture.supplyAsync(
            () -> {
              try (PyObject translation = python.call("look_up", word)) {
                return translation.getStringValue();
              }
            },
            translator)
        .join();
  }

  /** Each list holds a Python listener that holds the list. */
  private void openPanels(int count) {
    for (int i = 0; i < count; i++) {
      List<PyObject> listeners = new ArrayList<>();
      listeners.add(python.call("Listener", listeners));
    }
  }

  /** Each frame has 1 MiB of pixels, and its handle is never closed. */
  private void renderFrames(int count) throws InterruptedException {
    long brightness = 0;
    for (int i = 0; i < count; i++) {
      PyObject frame = python.call("Frame", i);
      brightness += frame.getAttribute("brightness", Long.class);
      Thread.sleep(3); // until the next frame is due
    }
    System.out.println("mean brightness: " + brightness / count);
  }
}
