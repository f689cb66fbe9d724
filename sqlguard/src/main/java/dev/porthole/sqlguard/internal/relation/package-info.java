/** Looks up stored tables, views and functions in the catalog, and samples their rows. */
@NullMarked
package dev.porthole.sqlguard.internal.relation;

import org.jspecify.annotations.NullMarked;
