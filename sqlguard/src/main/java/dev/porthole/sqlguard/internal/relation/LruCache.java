package dev.porthole.sqlguard.internal.relation;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bounded cache that forgets what was used longest ago, and what has grown old. */
public final class LruCache<K, V> {
    /** Bounds the life of the few facts that no recheck covers, such as that a name is one of MySQL's {@code sys} functions. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private final int capacity;
    private final long lifetime;
    private final Map<K, Entry<V>> entries = new LinkedHashMap<>(16, 0.75f, true);

    private record Entry<V>(V value, long stored) {}

    public LruCache(int capacity) {
        this(capacity, LIFETIME);
    }

    LruCache(int capacity, Duration lifetime) {
        this.capacity = capacity;
        this.lifetime = lifetime.toNanos();
    }

    public synchronized @Nullable V get(K key) {
        Entry<V> entry = entries.get(key);
        return entry == null || System.nanoTime() - entry.stored() > lifetime ? null : entry.value();
    }

    /** With a null value, forgets the key. */
    public synchronized void set(K key, @Nullable V value) {
        if (value == null) {
            entries.remove(key);
            return;
        }
        entries.put(key, new Entry<>(value, System.nanoTime()));
        if (entries.size() > capacity) {
            entries.remove(entries.keySet().iterator().next());
        }
    }
}
