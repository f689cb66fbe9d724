/** Reads a query into a small model that keeps only what lineage needs, or says that it cannot. */
@NullMarked
package dev.porthole.sqlguard.internal.parse;

import org.jspecify.annotations.NullMarked;
