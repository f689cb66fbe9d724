/**
 * What a policy lets a caller see and look up, for queries and for discovery alike.
 * It serves Porthole's own modules, and may change in any release.
 */
@NullMarked
package dev.porthole.core.policy;

import org.jspecify.annotations.NullMarked;
