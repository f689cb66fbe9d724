package dev.porthole.sqlguard.internal.contents;

import dev.porthole.core.mask.Kind;

/** That a column's values are of a kind or, unless {@code isSure}, may be. */
record Verdict(Kind kind, boolean isSure) {}
