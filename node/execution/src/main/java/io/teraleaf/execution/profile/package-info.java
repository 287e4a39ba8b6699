/** What each operator of a query did, as PROFILE shows it. */
@NullMarked
package io.teraleaf.execution.profile;

import org.jspecify.annotations.NullMarked;
