package org.gojpy.bench;

// DEPS org.openjdk.jmh:jmh-core:1.37

import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Java's calls to Python. Each checks its result. */
@State(Scope.Thread)
public class Calls {
  @Param("1000000")
  int handles;

  private final String[] texts = new String[64];
  private Link link;
  private Adder proxy;
  private int count;

  /** Takes the link of the thread that measures. */
  @Setup
  public void setUp() {
    link = Worker.link();
    for (int i = 0; i < texts.length; i++) {
      texts[i] = ("line " + (1000 + i) + " ").repeat(10);
    }
  }

  /** Adds two numbers. */
  @Benchmark
  public void add() {
    long a = next();
    check(link.add(a, a + 7) == 2 * a + 7);
  }

  /** Passes 100 bytes of text in and out. */
  @Benchmark
  public void string() {
    String text = texts[count++ & (texts.length - 1)];
    check(text.equals(link.echo(text)));
  }

  /** Does the same through the call that makes no handle. */
  @Benchmark
  public void typed() {
    String text = texts[count++ & (texts.length - 1)];
    check(text.equals(link.echoTyped(text)));
  }

  /** Adds two numbers through a proxy. */
  @Benchmark
  public void proxy() {
    if (proxy == null) {
      proxy = link.proxy();
    }
    long a = next();
    check(proxy.add(a, a + 7) == 2 * a + 7);
  }

  /** Calls a function that does nothing. */
  @Benchmark
  public void empty() {
    link.nothing();
  }

  /** Starts a thread that makes one call, and waits for its end. */
  @Benchmark
  public void first() throws InterruptedException {
    long a = next();
    CompletableFuture<Long> sum = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try (Link own = Link.open()) {
                sum.complete(own.add(a, 7));
              }
            });
    thread.start();
    thread.join();
    check(sum.getNow(0L) == a + 7);
  }

  /** Drops a million handles, and waits until Python has freed all their objects. */
  @Benchmark
  public void handles() throws InterruptedException {
    long without = link.tokens();
    for (int i = 0; i < handles; i++) {
      link.dropToken();
    }
    System.gc();
    long before = Long.MAX_VALUE;
    for (int idle = 0; before > 0; ) {
      link.reclaim();
      long left = link.tokens() - without;
      check(left >= 0);
      if (left == before) {
        // Java hands over dead references on a thread of its own, some time after collecting.
        Thread.sleep(1);
        if (++idle % 50 == 0) {
          System.gc();
        }
      }
      before = left;
    }
  }

  /** Returns a number beyond the caches of both languages. */
  private long next() {
    return 1000 + (count++ & 0xFFFFF);
  }

  private static void check(boolean right) {
    if (!right) {
      throw new AssertionError("Python gave a wrong result");
    }
  }
}
