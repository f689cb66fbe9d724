package dev.porthole.mcp.protocol;

import dev.porthole.core.app.PortholeApp;
import dev.porthole.mcp.tools.PolicyResources;
import dev.porthole.mcp.tools.Tools;
import io.modelcontextprotocol.modern.McpSchema.Resource;
import io.modelcontextprotocol.modern.McpSchema.Tool;
import io.modelcontextprotocol.modern.server.feature.ServerChange;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers the lists that follow the config as a client last saw them, to tell when they have changed. */
final class ListChanges {
    final Watched<Tool> tools = new Watched<>(Tools::definitions);
    final Watched<Resource> resources = new Watched<>(PolicyResources::list);

    static final class Watched<T> {
        private final Function<PortholeApp, List<T>> entries;
        private final AtomicReference<@Nullable List<T>> seen = new AtomicReference<>();

        Watched(Function<PortholeApp, List<T>> entries) {
            this.entries = entries;
        }

        /** The list as it is now, which the client is about to see. */
        List<T> seen(PortholeApp porthole) {
            List<T> now = entries.apply(porthole);
            seen.set(now);
            return now;
        }

        private void watch(PortholeApp porthole) {
            seen.compareAndSet(null, entries.apply(porthole));
        }

        private boolean hasChanged(PortholeApp porthole) {
            List<T> before = seen.get();
            List<T> now = before == null ? null : entries.apply(porthole);
            return now != null && !now.equals(before) && seen.compareAndSet(before, now);
        }
    }

    /** Starts watching the lists that the client has not fetched yet. */
    void watchAll(PortholeApp porthole) {
        tools.watch(porthole);
        resources.watch(porthole);
    }

    /** Reports the lists that have changed since they were last seen or reported here. */
    void poll(PortholeApp porthole, Consumer<ServerChange> listener) {
        if (tools.hasChanged(porthole)) {
            listener.accept(new ServerChange.ToolsListChanged());
        }
        if (resources.hasChanged(porthole)) {
            listener.accept(new ServerChange.ResourcesListChanged());
        }
    }
}
