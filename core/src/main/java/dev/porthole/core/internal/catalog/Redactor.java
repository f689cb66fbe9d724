package dev.porthole.core.internal.catalog;

import dev.porthole.core.env.Policy;
import dev.porthole.core.mask.Masker;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a catalog's free text safe to show: with no sensitive value, and no word of what the policy hides. */
public final class Redactor {
    private final Policy policy;
    private final Supplier<HiddenNames> lookUp;
    private @Nullable HiddenNames hidden;

    Redactor(Policy policy, Supplier<HiddenNames> lookUp) {
        this.policy = policy;
        this.lookUp = lookUp;
    }

    public @Nullable String text(@Nullable String text) {
        return text(text, Set.of());
    }

    /**
     * A comment or an expression.
     *
     * @param ownNames in lower case, words that mean something visible here even if a hidden object is named alike
     */
    public @Nullable String text(@Nullable String text, Set<String> ownNames) {
        if (text == null) {
            return null;
        }
        return Masker.withoutValues(policy, policy.hidesObjects() ? hidden().removedFrom(text, ownNames) : text);
    }

    /** Empty if it uses a hidden object: with only the name taken out, it would still list that object's columns. */
    public Optional<String> definition(String sql) {
        boolean hides = policy.hidesObjects() || !policy.databases().isEmpty();
        return hides && hidden().mayAppearIn(sql) ? Optional.empty() : Optional.of(Masker.withoutValues(policy, sql));
    }

    private HiddenNames hidden() {
        if (hidden == null) {
            hidden = lookUp.get();
        }
        return hidden;
    }
}
