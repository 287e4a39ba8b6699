package io.teraleaf.cluster.transport;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.util.Optional;
import javax.net.ssl.SSLException;

/**
 * The start of a socket, before its frames. Each end says in the clear whether it uses TLS, so that
 * a mismatch gets a plain message.
 *
 * <pre>
 * dialer:   "TLND", then 'P' for plain or 'T' for TLS
 * acceptor: the same
 * with TLS: its handshake, and then the acceptor's five bytes once more
 * </pre>
 *
 * The repetition tells the dialer that its certificate was accepted, which TLS 1.3 does not.
 */
final class Greeting extends ChannelInboundHandlerAdapter {
  static final String PLAIN = "TLNDP";
  static final String TLS = "TLNDT";

  private final TcpLink link;
  private final boolean dialer;
  private final Optional<Certificates> certificates;
  private final Complaints complaints;
  private final String own;
  private final StringBuilder heard = new StringBuilder();
  private boolean encrypted;

  Greeting(
      TcpLink link, boolean dialer, Optional<Certificates> certificates, Complaints complaints) {
    this.link = link;
    this.dialer = dialer;
    this.certificates = certificates;
    this.complaints = complaints;
    own = certificates.isPresent() ? TLS : PLAIN;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    context.fireChannelActive();
    if (dialer) {
      greet(context);
    }
  }

  private void greet(ChannelHandlerContext context) {
    var _ = context.writeAndFlush(Unpooled.copiedBuffer(own, StandardCharsets.US_ASCII));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      // The other end waits for an answer, so anything beyond its greeting is wrong.
      int count = Math.min(bytes.readableBytes(), own.length() + 1);
      heard.append(bytes.readCharSequence(count, StandardCharsets.US_ASCII));
    } finally {
      bytes.release();
    }
    if (heard.length() >= own.length()) {
      onGreeting(context, heard.toString());
      heard.setLength(0);
    }
  }

  private void onGreeting(ChannelHandlerContext context, String other) {
    if (!other.equals(PLAIN) && !other.equals(TLS)) {
      link.breakOff("it does not speak the node protocol");
      return;
    }
    if (!dialer) {
      greet(context);
    }
    if (!other.equals(own)) {
      refuse(
          ErrorCode.BAD_HANDSHAKE,
          (other.equals(TLS)
                  ? "it uses TLS and this node does not"
                  : "this node uses TLS and it does not")
              + "; set --node-tls-cert, --node-tls-key and --node-tls-ca on every node or on none");
    } else if (certificates.isPresent() && !encrypted) {
      encrypted = true;
      context.pipeline().addFirst(new SslHandler(certificates.get().newEngine(dialer)));
    } else {
      finish(context);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      if (!handshake.isSuccess()) {
        exceptionCaught(context, handshake.cause());
      } else if (!dialer) {
        greet(context);
        finish(context);
      }
    }
  }

  private void finish(ChannelHandlerContext context) {
    context.pipeline().remove(this);
    link.open();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        refuse(ErrorCode.ACCESS_DENIED, "its TLS certificate " + cause.getMessage());
        return;
      }
      if (cause instanceof SSLException && isAlertAboutCertificate(cause)) {
        refuse(
            ErrorCode.ACCESS_DENIED,
            "it does not accept this node's TLS certificate, which "
                + certificates
                    .flatMap(Certificates::ownFault)
                    .orElse("must come from an authority in its --node-tls-ca"));
        return;
      }
    }
    context.fireExceptionCaught(failure);
  }

  private static boolean isAlertAboutCertificate(Throwable failure) {
    return String.valueOf(failure.getMessage())
        .matches(".*fatal alert: .*(certificate|unknown_ca).*");
  }

  private void refuse(ErrorCode code, String reason) {
    SqlException refusal = new SqlException(code, reason);
    if (!dialer) {
      complaints.log(link.remoteHost(), refusal);
    }
    link.refuse(refusal);
  }
}
