package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.transport.Limits;
import java.io.IOException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.junit.jupiter.api.Test;

/** With a key, nothing works without a live token that covers it. */
class AuthorizationTest extends RawFixture {
    private static final String UNAUTHORIZED = "amqp:unauthorized-access";
    private static final Map<String, Object> PEEK = Map.of("from-sequence-number", 0L, "message-count", 1);

    AuthorizationTest() {
        settings.key("tests", "secret");
    }

    @Test
    void withoutATokenNoLinkOrRequestWorks() throws Exception {
        given(1, 1);

        assertLockedOutOfOrders(peer());
    }

    @Test
    void aClientMaySkipSaslButStillNeedsAToken() throws Exception {
        RawPeer peer = silentPeer().greet().begin(new Open(), RawPeer.WIDE_WINDOW);
        assertLockedOutOfOrders(peer);

        putToken(peer, "orders", Instant.now().plusSeconds(600));

        assertThat(peer.transfer(peer.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
    }

    @Test
    void aTokenForOneEntityDoesNotOpenAnother() throws Exception {
        bus.admin().createQueue("order");
        RawPeer peer = peer();

        assertThat(putToken(peer, "order", Instant.now().plusSeconds(600))).isEqualTo(202);

        assertLockedOutOfOrders(peer);
        assertThat(peer.transfer(peer.attachSender("order"), MESSAGE)).isInstanceOf(Accepted.class);
    }

    @Test
    void linksStopWorkingWhenTheirTokenExpires() throws Exception {
        RawPeer peer = peer();
        putToken(peer, "orders", Instant.now().plusSeconds(600));
        int sending = peer.attachSender("orders");
        peer.credit(peer.attachReceiver("orders", SenderSettleMode.SETTLED), 1, false);
        Instant soon = Instant.now().plusSeconds(2);
        assertThat(putToken(peer, "orders", soon)).isEqualTo(202);

        await().until(() -> Instant.now().isAfter(soon));

        assertThat(conditionOf(peer.transfer(sending, MESSAGE))).isEqualTo(UNAUTHORIZED);
        given(1, 1);
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo(UNAUTHORIZED);
        assertThat(activeCount()).isEqualTo(1);
    }

    @Test
    void aConnectionThatShowsNoTokenIsClosed() throws IOException {
        settings.limits(new Limits(100, Duration.ofSeconds(1), Duration.ofMinutes(5)));

        assertThat(conditionOf(peer().expect(Close.class).getError())).isEqualTo(UNAUTHORIZED);
    }

    @Test
    void aPlainLoginCoversItsConnection() throws IOException {
        RawPeer peer = loggedIn("tests", "secret");

        assertThat(peer.transfer(peer.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
        assertThat(peer.manage("orders", "peek-message", PEEK).status()).isEqualTo(200);
    }

    @Test
    void aWrongLoginEndsTheConnectionAndIsLoggedWithoutItsPassword() throws IOException {
        try (Log log = new Log()) {
            RawPeer peer = silentPeer();

            assertThat(peer.logIn("tests", "guessed")).isEqualTo(SaslCode.AUTH);

            peer.expectEnd();
            assertThat(log.lines("WARN"))
                    .singleElement()
                    .asString()
                    .contains("PLAIN")
                    .doesNotContain("guessed");
        }
    }

    @Test
    void aRefusedTokenIsLoggedWithItsCauseButNotItself() throws IOException {
        try (Log log = new Log()) {
            peer().request("$cbs", Map.of("operation", "put-token", "name", "sb://localhost/orders"), "guessed");

            assertThat(log.lines("WARN"))
                    .singleElement()
                    .asString()
                    .contains("InvalidToken")
                    .doesNotContain("guessed");
        }
    }

    @Test
    void aKeyOrBearerTokenThatMayOnlySendCannotListen() throws IOException {
        settings.key("writer", "other", Right.SEND).bearerToken("named", Right.SEND);

        for (RawPeer peer : List.of(loggedIn("writer", "other"), loggedIn("$jwt", "named"))) {
            assertThat(peer.transfer(peer.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
            peer.attachReceiver("orders", SenderSettleMode.SETTLED);
            assertThat(peer.expect(Detach.class).getError().getDescription())
                    .contains("'Listen' claim(s) are required");
            assertThat(peer.manage("orders", "peek-message", PEEK).status()).isEqualTo(401);
        }
    }

    @Test
    void aKeyThatMayOnlyListenCanNeitherSendNorCancel() throws IOException {
        settings.key("reader", "other", Right.LISTEN);
        given(1, 1);
        RawPeer peer = loggedIn("reader", "other");

        peer.attachSender("orders");
        assertThat(peer.expect(Detach.class).getError().getDescription()).contains("'Send' claim(s) are required");
        assertThat(peer.manage("orders", "cancel-scheduled-message", Map.of("sequence-numbers", new long[] {1}))
                        .status())
                .isEqualTo(401);
        assertThat(peer.manage("orders", "peek-message", PEEK).status()).isEqualTo(200);
    }

    @Test
    void aBearerTokenPutToCbsWorksOnlyIfItWasNamed() throws IOException {
        settings.bearerToken("named");
        Map<String, Object> put = Map.of("operation", "put-token", "type", "jwt", "name", "sb://localhost/orders");
        RawPeer peer = peer();

        assertThat(peer.request("$cbs", put, "made-up").status()).isEqualTo(401);
        assertLockedOutOfOrders(peer);
        assertThat(peer.request("$cbs", put, "named").status()).isEqualTo(202);
        assertThat(peer.transfer(peer.attachSender("orders"), MESSAGE)).isInstanceOf(Accepted.class);
    }

    private RawPeer loggedIn(String user, String password) throws IOException {
        RawPeer peer = silentPeer();
        assertThat(peer.logIn(user, password)).isEqualTo(SaslCode.OK);
        return peer.greet().begin(new Open(), RawPeer.WIDE_WINDOW);
    }

    private static void assertLockedOutOfOrders(RawPeer peer) throws IOException {
        peer.attachSender("orders");
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo(UNAUTHORIZED);
        peer.attachReceiver("orders", SenderSettleMode.SETTLED);
        assertThat(conditionOf(peer.expect(Detach.class).getError())).isEqualTo(UNAUTHORIZED);
        assertThat(peer.manage("orders", "peek-message", PEEK).status()).isEqualTo(401);
    }

    private static Object putToken(RawPeer peer, String path, Instant expiry)
            throws IOException, GeneralSecurityException {
        String audience = "sb://localhost/" + path;
        String resource = URLEncoder.encode(audience, UTF_8);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("secret".getBytes(UTF_8), "HmacSHA256"));
        byte[] signature = mac.doFinal((resource + "\n" + expiry.getEpochSecond()).getBytes(UTF_8));
        String token = "SharedAccessSignature sr=" + resource + "&sig="
                + URLEncoder.encode(Base64.getEncoder().encodeToString(signature), UTF_8) + "&se="
                + expiry.getEpochSecond() + "&skn=tests";
        return peer.request("$cbs", Map.of("operation", "put-token", "name", audience), token)
                .status();
    }
}
