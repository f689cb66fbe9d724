/** Query plans, a server's health, and reviews of a policy against the catalog. */
@NullMarked
package dev.porthole.core.internal.diagnose;

import org.jspecify.annotations.NullMarked;
