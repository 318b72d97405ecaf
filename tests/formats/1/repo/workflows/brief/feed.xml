<rss version="2.0"><channel><title>Town</title>
<item><title>Ferry times change</title><link>https://example.com/ferry?utm_source=feed</link></item>
<item><title>Library opens on Sundays</title><guid>library</guid></item>
<item><title>Harbour bridge is painted</title></item>
</channel></rss>
