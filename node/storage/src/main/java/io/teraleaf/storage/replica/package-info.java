/** What one copy of a partition gives to the others, and takes from them. It knows no network. */
@NullMarked
package io.teraleaf.storage.replica;

import org.jspecify.annotations.NullMarked;
