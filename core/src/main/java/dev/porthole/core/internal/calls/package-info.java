/** What every call goes through: finding its environment, and the audit trail. */
@NullMarked
package dev.porthole.core.internal.calls;

import org.jspecify.annotations.NullMarked;
