package org.gojpy.bench;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** JMH's executor. It lets a benchmark run on the very thread that started Python, or another. */
public final class Worker extends AbstractExecutorService {
  private static final ThreadLocal<Link> LINK = ThreadLocal.withInitial(Link::open);
  private static final BlockingQueue<Runnable> STARTER = new LinkedBlockingQueue<>();
  private static final BlockingQueue<Runnable> OTHER = new LinkedBlockingQueue<>();

  private static volatile BlockingQueue<Runnable> chosen = STARTER;

  /** Is called by JMH. */
  public Worker(int threads, String name) {}

  static Link link() {
    return LINK.get();
  }

  static void choose(boolean other) {
    chosen = other ? OTHER : STARTER;
  }

  /** Runs a task on the chosen thread, and waits for it. */
  static void run(Runnable task) {
    CompletableFuture.runAsync(task, chosen::add).join();
  }

  /** Starts Python, then the driver on a new thread, and runs its benchmarks for ever. */
  static void serve(Runnable driver) {
    System.setProperty("jmh.executor", "CUSTOM");
    System.setProperty("jmh.executor.class", Worker.class.getName());
    link();
    new Thread(() -> drain(OTHER), "other").start();
    new Thread(driver, "driver").start();
    drain(STARTER);
  }

  private static void drain(BlockingQueue<Runnable> tasks) {
    try {
      while (true) {
        tasks.take().run();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void execute(Runnable task) {
    chosen.add(task);
  }

  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return true;
  }

  @Override
  public boolean isTerminated() {
    return true;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return true;
  }
}
