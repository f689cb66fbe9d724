/** Works out where each value of a query comes from, and what may be done with a sensitive one. */
@NullMarked
package dev.porthole.sqlguard.internal.lineage;

import org.jspecify.annotations.NullMarked;
