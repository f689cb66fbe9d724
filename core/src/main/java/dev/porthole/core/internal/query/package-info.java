/** Running a query, shaping its answer, and the hints for one that fails. */
@NullMarked
package dev.porthole.core.internal.query;

import org.jspecify.annotations.NullMarked;
