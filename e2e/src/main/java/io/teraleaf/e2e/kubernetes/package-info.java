/** Installs the charts on a real Kubernetes, and drives database clusters there as a user would. */
@NullMarked
package io.teraleaf.e2e.kubernetes;

import org.jspecify.annotations.NullMarked;
