package dev.porthole.setup;

import com.google.inject.AbstractModule;
import dev.porthole.core.app.PortholeApp;
import dev.porthole.core.spi.SetupPrompt;

/** Offers {@link SetupPage}, also as the {@link SetupPrompt}. It needs a binding for {@link PortholeApp}. */
public final class SetupWebModule extends AbstractModule {
    @Override
    protected void configure() {
        bind(SetupPrompt.class).to(SetupPage.class);
    }
}
