/**
 * What is sensitive, by a column's name or inside a value, and the pseudonyms that replace it.
 * It serves Porthole's own modules, and may change in any release.
 */
@NullMarked
package dev.porthole.core.mask;

import org.jspecify.annotations.NullMarked;
