/** The operator's own certificate authority, for TLS between nodes. */
@NullMarked
package io.teraleaf.operator.tls;

import org.jspecify.annotations.NullMarked;
