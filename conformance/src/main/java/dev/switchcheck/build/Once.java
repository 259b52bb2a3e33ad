package dev.switchcheck.build;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Computes each key's value once, however many threads ask, and remembers a problem as well. */
public final class Once<K, V> {
  private final Map<K, CompletableFuture<V>> values = new ConcurrentHashMap<>();

  public V get(K key, Supplier<V> compute) {
    CompletableFuture<V> mine = new CompletableFuture<>();
    CompletableFuture<V> earlier = values.putIfAbsent(key, mine);
    try {
      return (earlier != null ? earlier : mine.completeAsync(compute, Runnable::run)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** The values that were computed without a problem. */
  public List<V> computed() {
    return values.values().stream()
        .filter(value -> value.isDone() && !value.isCompletedExceptionally())
        .map(CompletableFuture::join)
        .toList();
  }
}
