package dev.porthole.setup;

import com.google.inject.Inject;
import com.google.inject.Provider;
import com.google.inject.Singleton;
import dev.porthole.core.app.PortholeApp;
import dev.porthole.core.spi.SetupPrompt;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens the setup page. Nothing of the web server is loaded until then, and it stops when the page is left idle. */
@Singleton
public final class SetupPage implements SetupPrompt {
    private static final Duration IDLE_LIMIT = Duration.ofMinutes(15);

    private final Provider<PortholeApp> porthole;
    private @Nullable PageServer server;

    @Inject
    SetupPage(Provider<PortholeApp> porthole) {
        this.porthole = porthole;
    }

    @Override
    public boolean open(Request request) {
        Browser browser = Browser.ofThisMachine();
        if (!browser.exists()) {
            return false;
        }
        Visit visit = admit(request);
        boolean opened = browser.open(visit.address());
        if (!opened) {
            visit.end();
        }
        return opened;
    }

    /**
     * Serves the page until the person is done with it or leaves it idle.
     *
     * @param env the environment to start at; null for the list
     * @param announce is told the address, which is for the person's eyes alone
     */
    public void serve(@Nullable String env, boolean openBrowser, Consumer<URI> announce) {
        Visit visit = admit(new Request(env == null ? Step.LIST : Step.EDIT, env, Map.of()));
        announce.accept(visit.address());
        if (openBrowser) {
            Browser.ofThisMachine().open(visit.address());
        }
        visit.awaitEnd();
    }

    private synchronized Visit admit(Request request) {
        Optional<Visit> visit = server == null ? Optional.empty() : server.admit(request);
        if (visit.isPresent()) {
            return visit.get();
        }
        server = new PageServer(new PageActions(porthole), IDLE_LIMIT);
        return server.admit(request).orElseThrow();
    }
}
