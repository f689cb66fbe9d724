package dev.porthole.core.mask;

import org.jspecify.annotations.Nullable;

/**
 * A word or a phrase of the vocabulary that names sensitive data.
 *
 * @param topic null for a lookalike, such as {@code headphone}, which cancels the terms within it
 * @param language its bit among the {@link Vocabulary}'s languages
 */
record Term(@Nullable Topic topic, Strength strength, int language, boolean isPhrase) {
    /** How much of the rest of a name must agree with a term. */
    enum Strength {
        /** It holds unless another word overrules it. */
        CERTAIN,
        /** It has other meanings, so it must be what the name is about: {@code reset_token}, not {@code token_ring}. */
        DOUBTFUL,
        /** It holds only alone, and only of a person or a place: {@code users.hash}, not {@code files.hash}. */
        WEAK
    }
}
