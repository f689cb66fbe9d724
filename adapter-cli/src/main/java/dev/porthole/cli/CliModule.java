package dev.porthole.cli;

import com.google.inject.AbstractModule;
import dev.porthole.core.app.PortholeApp;

/** Offers {@link Cli}. It needs a binding for {@link PortholeApp}, which it asks for only when a command makes a call. */
public final class CliModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(Terminal.class).toInstance(Terminal.ofProcess());
    }
}
