#include "support/files.hpp"
#include "support/matrices.hpp"

namespace {

using NamedEdges = std::vector<std::string>;

class EdgesNames : public testing::Test {
protected:
  ~EdgesNames() override { rocspx_vertex_names_release(&names); }

  rocspx_status try_read(const std::string &contents) {
    rocspx_vertex_names_release(&names);
    options.names = &names;
    return rocspx_edges_read(folder.write(contents, "edges.txt").c_str(), &options, &desc);
  }

  // Each as "from>to=weight", in the matrix's order.
  NamedEdges read(const std::string &contents) {
    must(try_read(contents));
    const HostMatrix owner(desc);
    EXPECT_EQ(desc.rows, names.count);
    NamedEdges edges;
    for (int64_t row = 0; row < desc.rows; row++)
      for (int64_t entry = row_begin(&desc, row); entry < row_end(&desc, row); entry++)
        edges.push_back(std::string(names.names[row]) + ">" +
                        names.names[entry_column(&desc, entry)] + "=" +
                        std::to_string(static_cast<int>(entry_value(&desc, entry).real)));
    return edges;
  }

  TemporaryFolder folder;
  rocspx_vertex_names names = {};
  rocspx_edges_options options = sized<rocspx_edges_options>();
  rocspx_matrix_desc desc = sized<rocspx_matrix_desc>();
};

TEST_F(EdgesNames, ReadsOrdinaryFilesLikeACleanOne) {
  for (const char *contents :
       {"bob ann 2\nann cy 3\n", "\xef\xbb\xbf# people\r\nbob\tann\t2\r\n\r\nann\tcy\t3",
        "source,target,weight\nbob,ann,2\nann,cy,3\n",
        "person;friend;weight\nbob;ann;2\nann;cy;3\n", "\"bob\",\"ann\",2\n\"ann\",\"cy\",3\n",
        ",to,from,weight\n0,ann,bob,2\n1,cy,ann,3\n",
        "Friends in 2020\n\nsource,target,weight\nbob,ann,2\n# cy,ann,1\nann,cy,3\n",
        "My old friends\nfrom to weight\nbob ann 2\nann cy 3\n",
        "# from to weight\nbob ann 2 # old\nann cy 3\n",
        "bob ann {'weight': 2, 'kind': 'x'}\nann cy {'weight': 3}\n"})
    EXPECT_EQ(read(contents), (NamedEdges{"ann>cy=3", "bob>ann=2"})) << contents;
}

TEST_F(EdgesNames, KeepsEachNameAsItIsWritten) {
  EXPECT_EQ(read("999999999999999999999 10\n9 007\n-1 9\n"),
            (NamedEdges{"9>007=1", "999999999999999999999>10=1", "-1>9=1"}));
  EXPECT_EQ(read("Smith, J\tNew York\n12 Elm St\tZo\xc3\xab\n"),
            (NamedEdges{"12 Elm St>Zo\xc3\xab=1", "Smith, J>New York=1"}));
  EXPECT_EQ(read("12 Elm St,New York\nTotal,b\n"),
            (NamedEdges{"12 Elm St>New York=1", "Total>b=1"}));
  EXPECT_EQ(read("java C#\nC# C\n"), (NamedEdges{"C#>C=1", "java>C#=1"}));
}

TEST_F(EdgesNames, TellsHeadingsFromAFirstEdge) {
  EXPECT_EQ(read("ann bob\n"), (NamedEdges{"ann>bob=1"}));
  EXPECT_EQ(read("user item\n5 70\n"), (NamedEdges{"5>70=1"}));
  EXPECT_EQ(read("node1,node2\nann,bob\n"), (NamedEdges{"ann>bob=1"}));
  EXPECT_EQ(read("node1,node2\nnode2,node3\n"), (NamedEdges{"node1>node2=1", "node2>node3=1"}));
  EXPECT_EQ(read("u v 4\n"), (NamedEdges{"u>v=4"}));
  EXPECT_EQ(read("source,target\nsource,a\n"), (NamedEdges{"source>a=1"}));
  options.source_column = "person";
  options.target_column = "friend";
  EXPECT_EQ(read("person,friend\nfriend,bob\n"), (NamedEdges{"friend>bob=1"}));
}

TEST_F(EdgesNames, TakesKindsOfVertexForHeadings) {
  for (const std::string headings :
       {"user,friend", "user_id,friend_id", "UserID,ItemID", "Person Name,Friend Name"})
    EXPECT_EQ(read(headings + "\nann,bob\n"), (NamedEdges{"ann>bob=1"})) << headings;
  EXPECT_EQ(read("user friend\nann bob\n"), (NamedEdges{"ann>bob=1"}));
  EXPECT_EQ(read("user,friend\nfriend,foe\n"), (NamedEdges{"friend>foe=1", "user>friend=1"}));
  EXPECT_EQ(read("user7,item9\nann,bob\n"), (NamedEdges{"ann>bob=1", "user7>item9=1"}));
  EXPECT_EQ(read("user,root\nann,bob\n"), (NamedEdges{"ann>bob=1", "user>root=1"}));
}

TEST_F(EdgesNames, NamesWhatLeavesDoubt) {
  for (const auto &[contents, text] : std::vector<std::pair<const char *, const char *>>{
           {"Oslo Rome\nNew York Rome\n", "put a name that has blanks in quotes"},
           {"My friends\nIn May\nsource,target\nann,bob\n", "a # before a title"},
           {"source,target\nann,bob\nsource,target\n", "3: the line repeats the headings"},
           {"source,target\n#python,#rust\nc,#go\n", "2: the line may be a comment"},
           {"c\t#go\nc\td\n#python\t#rust\n", "3: the line may be a comment"},
           {"source,target\n5,9.00001E+17\n", "rounded by a spreadsheet"},
           {"7 8.0\n8 9.0\n", "both 8 and 8.0"},
           {"v,u\nu,w\n", "headings or an edge"},
           {"ann,bob,1\n,cy,1\n", "vertex is empty"}}) {
    EXPECT_FAILS(try_read(contents), ROCSPX_INVALID_FILE, text) << contents;
    EXPECT_EQ(names.names, nullptr);
  }
}

TEST_F(EdgesNames, NumbersManySparseNumbersInTheirOrder) {
  std::string contents;
  const auto name = [](int64_t vertex) { return std::to_string(vertex * vertex * 1000003); };
  for (int64_t vertex = 3000; vertex > 0; vertex--)
    contents += name(vertex) + " " + name(vertex / 2) + "\n";
  options.symmetrize = 1;
  const NamedEdges edges = read(contents);
  ASSERT_EQ(names.count, 3001);
  for (int64_t vertex = 0; vertex < names.count; vertex++)
    ASSERT_EQ(names.names[vertex], name(vertex));
  EXPECT_EQ(edges.size(), 6000U);
  EXPECT_EQ(edges.back(), name(3000) + ">" + name(1500) + "=1");
}

} // namespace
