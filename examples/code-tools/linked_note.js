// A module that makes a note and links it to a page. It writes, so the server needs --allow-write.

export const manifest = {
  name: "linked_note",
  displayName: "Linked note",
  description: "Save a note, linked to the page that it is about.",
  version: "1.0.0",
  group: "core",
  schema: {
    type: "object",
    properties: {
      title: { type: "string", description: "The note's title" },
      text: { type: "string", description: "The note, in Markdown" },
      about: { type: "string", description: "The path of the page to link to, or words that find it" },
      tags: { type: "array", items: { type: "string" }, default: [] },
    },
    required: ["title", "text", "about"],
  },
  display: { icon: "sticky-note", pendingMessage: "Saving {title}", successMessage: "Saved {title}" },
};

export async function call({ title, text, about, tags }, ctx) {
  const subject = (await ctx.getNode(about)) ?? (await ctx.searchBoard({ query: about, limit: 1 }))[0];
  if (!subject) return { success: false, message: `No page matches "${about}", so nothing was saved.` };

  const note = await ctx.createNode({ type: "note", title, content: text, tags });
  await ctx.createConnection({ sourceId: note.id, targetId: subject.id, label: "About" });
  return { success: true, message: `Saved ${note.id}, linked to ${subject.id}.`, created: [note] };
}
