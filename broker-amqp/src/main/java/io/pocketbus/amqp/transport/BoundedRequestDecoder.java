package io.pocketbus.amqp.transport;

import io.pocketbus.shaded.netty.buffer.ByteBuf;
import io.pocketbus.shaded.netty.channel.ChannelHandlerContext;
import io.pocketbus.shaded.netty.handler.codec.DefaultHeaders.NameValidator;
import io.pocketbus.shaded.netty.handler.codec.TooLongFrameException;
import io.pocketbus.shaded.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.pocketbus.shaded.netty.handler.codec.http.HttpDecoderConfig;
import io.pocketbus.shaded.netty.handler.codec.http.HttpMessage;
import io.pocketbus.shaded.netty.handler.codec.http.HttpRequestDecoder;
import java.util.function.IntConsumer;

/** Netty's decoder of requests, held to our limits while a head is still arriving. */
final class BoundedRequestDecoder extends HttpRequestDecoder {
    static final int MAX_LINE_BYTES = 8 * 1024;

    private static final int MAX_HEADERS = 63;
    private static final int MAX_HEAD_BYTES = 64 * 1024;

    private final HeaderCount headers;
    private final IntConsumer onBytes;

    BoundedRequestDecoder(IntConsumer onBytes) {
        this(new HeaderCount(), onBytes);
    }

    private BoundedRequestDecoder(HeaderCount headers, IntConsumer onBytes) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEAD_BYTES)
                .setHeadersFactory(DefaultHttpHeadersFactory.headersFactory().withNameValidator(headers))
                .setTrailersFactory(DefaultHttpHeadersFactory.trailersFactory().withNameValidator(headers)));
        this.headers = headers;
        this.onBytes = onBytes;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
        onBytes.accept(((ByteBuf) bytes).readableBytes());
        super.channelRead(context, bytes);
    }

    @Override
    protected HttpMessage createMessage(String[] requestLine) throws Exception {
        headers.count = 0;
        return super.createMessage(requestLine);
    }

    /** Netty bounds only the bytes of a head, and thousands of tiny headers take far more memory than their bytes. */
    private static final class HeaderCount implements NameValidator<CharSequence> {
        private int count;

        @Override
        public void validateName(CharSequence name) {
            DefaultHttpHeadersFactory.headersFactory().getNameValidator().validateName(name);
            if (++count > MAX_HEADERS) {
                throw new TooLongFrameException();
            }
        }
    }
}
