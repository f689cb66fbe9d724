package dev.porthole.cli;

import dev.porthole.core.Choices;

/** How a command prints its answer. */
enum Style {
    TABLE,
    JSON,
    CSV,
    MERMAID;

    /** As completion offers it. */
    @Override
    public String toString() {
        return Choices.id(this);
    }
}
