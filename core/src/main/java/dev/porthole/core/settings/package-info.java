/**
 * Checks config keys and makes environments of them, wherever the keys came from.
 * It serves Porthole's own modules, and may change in any release.
 */
@NullMarked
package dev.porthole.core.settings;

import org.jspecify.annotations.NullMarked;
