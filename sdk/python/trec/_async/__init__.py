"""Sessions for asyncio. The build writes `trec._sync` from these files, by taking out `async` and `await`."""
