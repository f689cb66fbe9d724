/** Cuts and pages answers so that they fit {@code maxBytes}. */
@NullMarked
package dev.porthole.core.internal.paging;

import org.jspecify.annotations.NullMarked;
