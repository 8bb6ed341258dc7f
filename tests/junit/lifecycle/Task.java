package lifecycle;

/** Lets Python run a lambda, whose own class is not public. */
public record Task(Runnable body) {
  public void run() {
    body.run();
  }
}
