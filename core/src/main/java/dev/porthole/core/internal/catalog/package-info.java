/** A catalog as the policy lets a caller see it, and finding in it the names that were typed. */
@NullMarked
package dev.porthole.core.internal.catalog;

import org.jspecify.annotations.NullMarked;
