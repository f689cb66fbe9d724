/**
 * The top of core: the use cases put together behind {@link dev.porthole.core.Porthole}, and what only a person may do.
 * It serves Porthole's own modules, and may change in any release.
 */
@NullMarked
package dev.porthole.core.app;

import org.jspecify.annotations.NullMarked;
